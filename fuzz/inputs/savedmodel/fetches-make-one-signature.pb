¥
"serve™

xPlaceholder*
dtype0

hNegx*
T0

yNegh*
T0

wPlaceholder*
dtype0

zNegw*
T0

deadNegx*
T0