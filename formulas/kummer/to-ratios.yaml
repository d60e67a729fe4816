summary: x/y, x/z and x/t and 1, or all zeros if a coordinate is zero
inputs:
  P: [x, y, z, t]
outputs:
  ratios: {plain: [dy, dz, dt]}
  ok: bit
ops:
  yz: y*z
  all: x/(yz*t)
  most: all*t
  dy: most*z
  dz: most*y
  dt: all*yz
  ok: not(iszero(all))
