summary: 1/x and 1, or 0 and 0 if x is zero
inputs:
  a: [x]
outputs:
  r: [z]
  ok: bit
ops:
  z: 1/x
  ok: not(iszero(x))
