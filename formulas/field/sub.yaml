summary: Field subtraction
inputs:
  a: [x]
  b: [y]
outputs:
  r: [z]
ops:
  z: x - y
