// The task changes nothing in this file.
#include "bloom.post1.frag"
