/// The page of `rubble serve`, from web/service/. It holds no data: it asks the API for that.
#pragma once

#include <stdio.h>

void service_print_page(FILE *stream);
