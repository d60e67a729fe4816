summary: P + Q for two divisors of degree 2, from the cubic b + (s1*x + s0)*a through both
source: Cantor, Computing in the Jacobian of a Hyperelliptic Curve, 1987
# A divisor is (u1, u0, v1, v0, degree). Coordinates that its degree does not use are 0.
# P = (a, b) and Q = (c, d). w is -1/s1, unless s1 = 0 and the sum has degree 1.
inputs:
  P: [a1, a0, b1, b0]
  Q: [c1, d1]
  slope: [s1, s0, w]
outputs:
  S: [U1, U0, V1, V0, degree]
ops:
  t: -s0*w
  ww: w^2
  h: t + a1 - c1
  u1: t + h - ww
  u0: t*h + (a1 + c1)*ww - (b1 + d1)*w
  p1: a1 - u1
  p0: a0 - u0
  x: s0^2 + a1 + c1
  short: iszero(s1)
  U1: select(short, 0, u1)
  U0: select(short, -x, u0)
  V1: select(short, 0, -s1*(p0 + p1*(t - u1)) - b1)
  V0: -select(short, b1*x + s0*((x + a1)*x + a0), s1*(p0*t - p1*u0)) - b0
  degree: select(short, 1, 2)
