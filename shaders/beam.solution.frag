// The task changes nothing in this file.
#include "beam.frag"
