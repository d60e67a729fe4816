summary: Whether two elements are equal
inputs:
  a: [x]
  b: [y]
outputs:
  same: bit
ops:
  same: equal(x, y)
