

xNoOp 