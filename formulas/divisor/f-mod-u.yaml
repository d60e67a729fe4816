summary: f modulo u = x^2 + u1*x + u0, as h*x + l, on y^2 = x^5 + f3*x^3 + f2*x^2 + f1*x + f0
inputs:
  u: [u1, u0]
outputs:
  r: [h, l]
constants: [f0, f1, f2, f3]
ops:
  k1: f3 - u0 + u1^2
  k0: f2 + u1*(u0 - k1)
  h: f1 - u1*k0 - u0*k1
  l: f0 - u0*k0
