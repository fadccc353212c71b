// The task changes nothing in this file.
#include "bloom.post2.frag"
