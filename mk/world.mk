# `make world-art` repaints the tile sheets of the `world` workload, which are kept in the tree.

WORLD_ART := runtime/workloads/world/art

.PHONY: world-art

world-art: $(BUILD)/painter
	cd $(WORLD_ART) && $(abspath $<)

$(BUILD)/painter: $(BUILD)/$(WORLD_ART)/painter.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@
