// As in chip.hpp.
typedef struct {
  float power;
  float neighbour;
  float ambient;
  float ambient_temperature;
} Weights;
