// The task changes nothing in this file.
#include "gouraud.frag"
