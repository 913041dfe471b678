&
"serve

xUnknown

yNegx