// The task changes nothing in this file.
#include "area.post.frag"
