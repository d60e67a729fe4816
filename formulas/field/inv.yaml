summary: Field inversion, with 1/0 = 0
inputs:
  a: [x]
outputs:
  r: [z]
ops:
  z: 1/x
