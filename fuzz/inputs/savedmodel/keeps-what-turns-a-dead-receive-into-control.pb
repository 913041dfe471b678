F
"serve;


r_Recv

iIdentityr

yRandomUniform^i"Ð