summary: Field addition
inputs:
  a: [x]
  b: [y]
outputs:
  r: [z]
ops:
  z: x + y
