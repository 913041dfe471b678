
 
mainPlaceholder*
dtype0X
*

f
x
y	
cgx"

yc:q:0
*

g
x
p
q"
px"
qx