summary: From x/y, x/z and x/t to the ladder's first state, and whether they are a point's
inputs:
  ratios: {plain: [dy, dz, dt]}
outputs:
  P: [x1, y1, z1, t1]
  Q: [x2, y2, z2, t2]
  D: [dy, dz, dt]
  ok: bit
# The squared thetas, and the coefficients of the surface's equation.
constants: [a, b, c, d, E, F, G, H]
uses: {hadamard: kummer/hadamard}
ops:
  y: dz*dt
  z: dy*dt
  t: dy*dz
  x: dy*y
  quadric: x^2 + y^2 + z^2 + t^2 - F*(x*t + y*z) - G*(x*z + y*t) - H*(x*y + z*t)
  ok: and(equal(E*(x*y)*(z*t), quadric^2), not(iszero(x)))
  x1, y1, z1, t1: hadamard(a, b, c, d)
  x2, y2, z2, t2: hadamard(x, y, z, t)
