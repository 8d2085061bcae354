#include <stan/math.hpp>
template <typename T>
auto without_gradient(const T& x, std::ostream*) { return stan::math::eval(stan::math::value_of(x)); }
