|
"serveq

xPlaceholder

aStopGradientx

bSnapshota

cAddNb

d	IdentityNc

yAddNdx"Ð