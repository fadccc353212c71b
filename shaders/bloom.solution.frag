// The task changes nothing in this file.
#include "bloom.frag"
