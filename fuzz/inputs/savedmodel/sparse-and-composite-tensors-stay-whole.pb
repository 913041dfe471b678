²
"serveá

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
"
valuesPlaceholder*
dtype0
#
indicesPlaceholder*
dtype0
 
sizePlaceholder*
dtype0
+
uUniquevaluesindicessize*
T0
.
u_0Placeholder*
dtype0*
shape:*Â
serving_default®

values
values:0

indices
	indices:0

size
size:0

u_0
u_0:0
u_0
u_0:0
u:1
u:1tensorflow/serving/predict