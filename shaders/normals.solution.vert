// The task changes nothing in this file.
#include "normals.vert"
