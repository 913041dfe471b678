
 
mainPlaceholder*
dtype0M


g
x
y"
yx
.

f
x
y
nNeg^nobody"
yx