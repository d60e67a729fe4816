summary: One step up a simultaneous inversion; the product so far, times P's denominator
source: Montgomery 1987
inputs:
  before: [product]
  P: [A1, A0, B1, B0, Za]
outputs:
  after: [next]
ops:
  next: product*Za
