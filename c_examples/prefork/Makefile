# The shop as a prefork daemon, with dueq linked statically. Set PKG_CONFIG_PATH to find dueq.

OUT ?= .
CFLAGS ?= -O2 -Wall -Wextra -Wpedantic -Werror
SOURCES = main.c ../database.c $(filter-out %/main.c,$(wildcard ../shop/*.c))
DUEQ_LIBS = $(patsubst -ldueq,-l:libdueq.a,$(shell pkg-config --static --libs dueq))

$(OUT)/prefork_shop: $(SOURCES) $(wildcard ../shop/*.h) ../database.h
	mkdir -p $(OUT)
	$(CC) $(CFLAGS) $(shell pkg-config --cflags dueq) $(SOURCES) $(DUEQ_LIBS) -lsqlite3 -lodbc -o $@
