/* The functions that a model needs, for a processor with no C library. They give the same bits everywhere. */
#ifndef MATHS_H
#define MATHS_H

static inline float exponential(float power) {
  const double ln_2 = 0.6931471805599453;
  const double bounded = power < -200 ? -200 : power > 88 ? 88 : power;
  int octaves = (int)(bounded / ln_2);
  double result = 1;
  for (int term = 10; term > 0; --term) result = 1 + result * (bounded - octaves * ln_2) / term;
  for (; octaves > 0; --octaves) result *= 2;
  for (; octaves < 0; ++octaves) result /= 2;
  return (float)result;
}

/* Of a positive number. */
static inline float inverse_root(float number) {
  double root = number > 1 ? number : 1;
  for (int step = 0; step < 80; ++step) root = (root + number / root) / 2;
  return (float)(1 / root);
}

/* Of an angle that is not negative. */
static inline void sine_and_cosine(float angle, float* sine, float* cosine) {
  const double turn = 6.283185307179586;
  const double rest = angle - (int)(angle / turn + 0.5) * turn;
  double odd = 1, even = 1;
  for (int term = 20; term > 0; term -= 2) {
    odd = 1 - odd * rest * rest / (term * (term + 1));
    even = 1 - even * rest * rest / (term * (term - 1));
  }
  *sine = (float)(rest * odd);
  *cosine = (float)even;
}

#endif
