¯
"serve£
(
mainPlaceholder"/cpu:0*
dtype0w
u

f
x
idle
y
deadNegx
gateNoOp
printPrintV2x
oddMystery"
yx2
keygate