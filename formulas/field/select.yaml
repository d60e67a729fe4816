summary: a if the bit is 1, else b
inputs:
  choice: bit
  a: [x]
  b: [y]
outputs:
  r: [z]
ops:
  z: select(choice, x, y)
