

xUnknown

yNegx