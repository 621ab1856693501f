/* Paints the tile sheets of `world`, one PNG for each land, into the current folder.
 * This runs on the host: `make world-art`.
 *
 * A row of a sheet is a set of 16 tiles. The bits of a tile's number say which of its corners are
 * land: top left, top right, bottom left, bottom right. The map never has land on opposite corners
 * alone, so those two places hold a second tile of land and a second of water. Along its edges a
 * tile depends only on its corners, so tiles of any two sets of a land fit together. */
#include <glib.h>
#include <math.h>
#include <png.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { WIDTH = 32, HEIGHT = 24, TILES = 16, SETS = 5, MORE_LAND = 6, MORE_WATER = 9 };
enum { DEEP, MID, SHALLOW, FOAM, SHORE, CLIFF, DARK, GROUND, LIGHT, LAND_PENS = 11, PENS = 16 };
enum { PROP_KINDS = 3, PROP_TRIES = 60 };

/* Props, with a pen in hex for each pixel and / between rows. */
#define TREE "  9AA9  / 9AAAA9 /9AAAA999/9A9A9999/ 999999 /  9B9966/   B666 /   666  "
#define BUSH " AA9 /AA999/ 9966"
#define PINE "   A   /  AA9  /  A99  / AAA99 / A9999 /AAA9999/ 99B996/   B666"
#define PALM " AA AA  /A99A99A /9 A9A 9 / A959A  / 9 5 9  /   5 66 /   5666 "
#define HOUSE " DDDDDD  /DDDDDDDD /DDDDDDDD6/ FFFFFC66/ FBFBFC66/ FFFBFC6 "
#define FLOWERS "F   E/6   6/  F  /  6  "
#define ROCK " 445 /44555/455566/ 6666"
#define CACTUS "  A  /A A9 /A9A9A/ 9A99/  A9 /  A966"
#define PYRAMID "    45    /   4455   /  444555  / 44445555 /4444B55556/ 666666666"
#define IGLOO "  FFF4  / FFFF44 /FFFF4445/FFBB44456/ 6666666"
#define VENT "  5555  / 5EDD55 /45DDD555/4455555B/ 4555BB "
#define SPIRE "  F   /  A9  / AA9  / AA9 A/AAA99A9/ A99999/ 666666"
#define CAP " AAFA9 /AFAAA99/ 99999 /  F466 /  F46  "
#define TOWER "CCCCCC /CFFCCC /CCCCCC6/9E9A996/9999996/9A9E996/9999996/ 666666"
#define SHED "AAAAAA /A999996/9E99E96/ 666666"

typedef enum { PATCHES, RIPPLES, CRACKS, STREETS } Texture;

typedef struct {
    const char *name;
    Texture texture;
    int prop_count; /* in a tile, at most */
    const char *props[PROP_KINDS];
    uint16_t colours[LAND_PENS]; /* 0xRGB */
} Land;

/* clang-format off */
static const Land lands[] = {
    {"meadows", PATCHES, 5, {TREE, FLOWERS, HOUSE},
     {0x15A, 0x27C, 0x4AD, 0xCEF, 0xED9, 0x864, 0x383, 0x5A3, 0x7C4, 0x153, 0x394}},
    {"dunes", RIPPLES, 2, {CACTUS, ROCK, PYRAMID},
     {0x078, 0x1AA, 0x5DC, 0xDFE, 0xFEB, 0xA63, 0xC84, 0xEA5, 0xFC7, 0x263, 0x5A4}},
    {"glacier", PATCHES, 3, {PINE, PINE, IGLOO},
     {0x125, 0x247, 0x47A, 0x9CE, 0xCEF, 0x69C, 0xABD, 0xDEF, 0xFFF, 0x145, 0x387}},
    {"jungle", PATCHES, 9, {PALM, BUSH, TREE},
     {0x144, 0x265, 0x497, 0xADB, 0xCB7, 0x642, 0x132, 0x252, 0x372, 0x283, 0x7C3}},
    {"embers", CRACKS, 2, {ROCK, ROCK, VENT},
     {0x612, 0x921, 0xD51, 0xFC4, 0x766, 0x433, 0x212, 0x323, 0x434, 0xA21, 0xF82}},
    {"autumn", PATCHES, 6, {TREE, BUSH, HOUSE},
     {0x347, 0x469, 0x79B, 0xDDE, 0xDB8, 0x743, 0x763, 0x993, 0xBB4, 0xA31, 0xF82}},
    {"harbour", STREETS, 5, {TOWER, SHED, TOWER},
     {0x013, 0x125, 0x348, 0x78C, 0x99A, 0x445, 0x223, 0x445, 0x667, 0x335, 0x6AC}},
    {"crystal", CRACKS, 4, {SPIRE, BUSH, CAP},
     {0x214, 0x427, 0x74B, 0xEAF, 0xAEE, 0x357, 0x246, 0x378, 0x4A9, 0xA3A, 0xF8D}},
};
/* clang-format on */

/* The sprites' colours, the same in every land. */
static const uint16_t common_colours[PENS - LAND_PENS] = {0x112, 0x89A, 0xE33, 0xFD3, 0xFFF};

typedef struct {
    const Land *land;
    unsigned corners;
    uint32_t land_seed, seed;
    uint8_t pens[HEIGHT][WIDTH];
} Tile;

static uint32_t hash(uint32_t seed, int x, int y) {
    uint32_t value = seed * 0x9E3779B1U + (uint32_t)x * 0x85EBCA6BU + (uint32_t)y * 0xC2B2AE35U;
    value = (value ^ value >> 15) * 0x2C1B3C6DU;
    value = (value ^ value >> 12) * 0x297A2D39U;
    return value ^ value >> 15;
}

static double ease(double t) { return t * t * (3 - 2 * t); }
static double mix(double from, double to, double t) { return from + (to - from) * t; }

static double lattice(uint32_t seed, int x, int y, int cell) {
    return hash(seed, x % (WIDTH / cell), y % (HEIGHT / cell)) / (double)UINT32_MAX * 2 - 1;
}

/* From -1 to 1. It repeats from tile to tile. */
static double noise(uint32_t seed, int x, int y, int cell) {
    int column = (x + WIDTH) / cell, row = (y + HEIGHT) / cell;
    double across = ease((x + WIDTH) % cell / (double)cell);
    return mix(
        mix(lattice(seed, column, row, cell), lattice(seed, column + 1, row, cell), across),
        mix(lattice(seed, column, row + 1, cell), lattice(seed, column + 1, row + 1, cell), across),
        ease((y + HEIGHT) % cell / (double)cell));
}

/* The land's noise at the edges, and the tile's own inside. */
static double grain(const Tile *tile, uint32_t layer, int x, int y, int cell) {
    int margin = MIN(MIN(x, WIDTH - x), MIN(y, HEIGHT - y));
    return mix(0.6 * noise(tile->land_seed + layer, x, y, cell),
               noise(tile->seed + layer, x, y, cell), ease(CLAMP(margin / 5.0, 0, 1)));
}

/* From 0 in deep water to 1 inland. The coast is at a half. */
static double elevation(const Tile *tile, int x, int y) {
    double u = CLAMP((x + 0.5) / WIDTH, 0, 1), v = CLAMP((y + 0.5) / HEIGHT, 0, 1);
    u = mix(u, ease(u), 0.5);
    v = mix(v, ease(v), 0.5);
    double level = mix(mix(tile->corners & 1, tile->corners >> 1 & 1, u),
                       mix(tile->corners >> 2 & 1, tile->corners >> 3, u), v);
    double rough = 0.10 * grain(tile, 1, x, y, 8) + 0.04 * grain(tile, 2, x, y, 4);
    return level + 4 * level * (1 - level) * rough;
}

static double dither(int x, int y) { return (x + y) & 1 ? 1 : -1; }

static uint8_t ground_pen(const Tile *tile, int x, int y) {
    double shade = grain(tile, 3, x, y, 8);
    switch (tile->land->texture) {
    case RIPPLES:
        shade = 0.6 * sin((y / 8.0 + x / (double)WIDTH + 0.3 * shade) * 2 * G_PI);
        break;
    case CRACKS:
        if (fabs(grain(tile, 4, x, y, 8) - 0.25) < 0.05)
            return LIGHT + 1;
        break;
    case STREETS:
        if (x % 16 < 3 || y % 12 < 3)
            return (x % 16 == 1 && y % 4 == 0) || (y % 12 == 1 && x % 4 == 0) ? SHORE : DARK;
        return x % 16 == 3 || y % 12 == 3 ? LIGHT : GROUND;
    case PATCHES:
        break;
    }
    shade += 0.07 * dither(x, y);
    return shade < -0.45 ? DARK : shade < 0.3 ? GROUND : LIGHT;
}

static uint8_t pen_at(const Tile *tile, int x, int y) {
    double level = elevation(tile, x, y), above = elevation(tile, x, y - 3);
    if (level > 0.62)
        return ground_pen(tile, x, y);
    if (level > 0.5)
        return above > level + 0.07 && level < 0.6 ? CLIFF : level > 0.59 ? DARK : SHORE;
    if (level > 0.455)
        return FOAM;
    level += 0.025 * dither(x, y);
    return level > 0.33 ? SHALLOW : level > 0.15 ? MID : DEEP;
}

static void add_waves(Tile *tile) {
    for (int wave = 0; wave < 5; wave++) {
        uint32_t where = hash(tile->seed, wave, -1);
        unsigned left = where % (WIDTH - 5), top = 1 + (where >> 8) % (HEIGHT - 1);
        unsigned length = 3 + (where >> 16) % 3;
        for (unsigned i = 0; i < length; i++) {
            uint8_t *pen = &tile->pens[top - (i > 0 && i < length - 1 && length > 3)][left + i];
            *pen = *pen < SHALLOW ? *pen + 1 : *pen;
        }
    }
}

/* Paints a prop if it lies on free ground, which it then takes. */
static bool add_prop(Tile *tile, bool taken[HEIGHT][WIDTH], const char *prop, int left, int top) {
    for (int painting = 0; painting < 2; painting++) {
        int x = left, y = top;
        for (const char *pixel = prop; *pixel; pixel++, x++) {
            if (*pixel == '/') {
                x = left - 1;
                y++;
            } else if (painting && *pixel != ' ') {
                tile->pens[y][x] = (uint8_t)g_ascii_xdigit_value(*pixel);
                taken[y][x] = true;
            } else if (*pixel != ' ' &&
                       (x >= WIDTH || y >= HEIGHT || taken[y][x] || elevation(tile, x, y) < 0.63)) {
                return false;
            }
        }
    }
    return true;
}

static void paint_tile(Tile *tile) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            tile->pens[y][x] = pen_at(tile, x, y);
    add_waves(tile);
    bool taken[HEIGHT][WIDTH] = {0};
    int wanted = (tile->land->prop_count * __builtin_popcount(tile->corners) + 3) / 4;
    for (int try = 0; try < PROP_TRIES && wanted > 0; try++) {
        uint32_t where = hash(tile->seed, try, -2), rarity = where >> 16 & 15;
        const char *prop = tile->land->props[rarity < 9 ? 0 : rarity < 14 ? 1 : 2];
        wanted -= add_prop(tile, taken, prop, (int)(where % WIDTH), (int)((where >> 8) % HEIGHT));
    }
}

static bool paint_land(const Land *land) {
    g_autofree uint8_t *sheet = g_malloc((size_t)SETS * HEIGHT * TILES * WIDTH);
    for (size_t i = 0; i < (size_t)SETS * TILES; i++) {
        unsigned number = i % TILES;
        Tile tile = {.land = land, .land_seed = g_str_hash(land->name)};
        tile.corners = number == MORE_LAND ? TILES - 1 : number == MORE_WATER ? 0 : number;
        tile.seed = hash(tile.land_seed, (int)i, 0);
        paint_tile(&tile);
        for (size_t y = 0; y < HEIGHT; y++)
            memcpy(sheet + ((i / TILES * HEIGHT + y) * TILES + number) * WIDTH, tile.pens[y],
                   WIDTH);
    }
    uint8_t palette[PENS][3];
    for (int pen = 0; pen < PENS; pen++) {
        unsigned colour = pen < LAND_PENS ? land->colours[pen] : common_colours[pen - LAND_PENS];
        for (int part = 0; part < 3; part++)
            palette[pen][part] = (uint8_t)((colour >> (8 - 4 * part) & 15) * 17);
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = TILES * WIDTH,
                       .height = SETS * HEIGHT,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = PENS};
    g_autofree char *path = g_strconcat(land->name, ".png", NULL);
    if (png_image_write_to_file(&image, path, false, sheet, 0, palette))
        return true;
    g_printerr("%s: %s\n", path, image.message);
    return false;
}

int main(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(lands); i++)
        if (!paint_land(&lands[i]))
            return 1;
    return 0;
}
