summary: Division by 2
inputs:
  a: [x]
outputs:
  r: [z]
ops:
  z: x/2
