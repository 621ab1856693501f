/* Which key or gamepad button does what. */
#include "play/controls.h"

#include "sim/boards/script.h"

/* Y is where Z is on a German keyboard. */
static uint32_t meaning_of_key(SDL_Keycode key) {
    static const struct {
        SDL_Keycode key;
        uint32_t meaning;
    } keys[] = {{SDLK_UP, BUTTON_UP},        {SDLK_DOWN, BUTTON_DOWN},  {SDLK_LEFT, BUTTON_LEFT},
                {SDLK_RIGHT, BUTTON_RIGHT},  {SDLK_x, BUTTON_A},        {SDLK_z, BUTTON_B},
                {SDLK_y, BUTTON_B},          {SDLK_1, BUTTON_OPTION1},  {SDLK_2, BUTTON_OPTION2},
                {SDLK_RETURN, BUTTON_PAUSE}, {SDLK_p, ORDER_PAUSE},     {SDLK_SPACE, ORDER_PAUSE},
                {SDLK_s, ORDER_STEP},        {SDLK_r, ORDER_REWIND},    {SDLK_f, ORDER_FAST},
                {SDLK_m, ORDER_MARK},        {SDLK_ESCAPE, ORDER_LEAVE}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i].key == key)
            return keys[i].meaning;
    return 0;
}

static uint32_t meaning_of_button(uint8_t button) {
    static const uint32_t buttons[SDL_CONTROLLER_BUTTON_MAX] = {
        [SDL_CONTROLLER_BUTTON_DPAD_UP] = BUTTON_UP,
        [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = BUTTON_DOWN,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = BUTTON_LEFT,
        [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = BUTTON_RIGHT,
        [SDL_CONTROLLER_BUTTON_A] = BUTTON_A,
        [SDL_CONTROLLER_BUTTON_B] = BUTTON_B,
        [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = BUTTON_OPTION1,
        [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = BUTTON_OPTION2,
        [SDL_CONTROLLER_BUTTON_START] = BUTTON_PAUSE,
        [SDL_CONTROLLER_BUTTON_BACK] = ORDER_PAUSE,
        [SDL_CONTROLLER_BUTTON_Y] = ORDER_MARK};
    return button < G_N_ELEMENTS(buttons) ? buttons[button] : 0;
}

static void set_held(uint32_t *held, uint32_t meaning, bool is_held) {
    *held = is_held ? *held | meaning : *held & ~meaning;
}

static void move_axis(Controls *controls, const SDL_ControllerAxisEvent *event) {
    enum { DEAD_ZONE = SDL_JOYSTICK_AXIS_MAX / 2 };
    static const uint32_t ends[SDL_CONTROLLER_AXIS_MAX][2] = {
        [SDL_CONTROLLER_AXIS_LEFTX] = {BUTTON_LEFT, BUTTON_RIGHT},
        [SDL_CONTROLLER_AXIS_LEFTY] = {BUTTON_UP, BUTTON_DOWN},
        [SDL_CONTROLLER_AXIS_TRIGGERLEFT] = {0, ORDER_REWIND},
        [SDL_CONTROLLER_AXIS_TRIGGERRIGHT] = {0, ORDER_FAST}};
    if (event->axis >= G_N_ELEMENTS(ends))
        return;
    set_held(&controls->stick, ends[event->axis][0], event->value < -DEAD_ZONE);
    set_held(&controls->stick, ends[event->axis][1], event->value > DEAD_ZONE);
}

uint32_t controls_held(const Controls *controls) {
    return controls->keys | controls->pad | controls->stick;
}

/* Only the key for a step repeats while it is held. */
uint32_t controls_take(Controls *controls, const SDL_Event *event) {
    uint32_t before = controls_held(controls) &
                      ~(uint32_t)(event->type == SDL_KEYDOWN && event->key.repeat ? ORDER_STEP : 0);
    if (event->type == SDL_QUIT)
        return ORDER_LEAVE;
    if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP)
        set_held(&controls->keys, meaning_of_key(event->key.keysym.sym), event->key.state);
    else if (event->type == SDL_CONTROLLERBUTTONDOWN || event->type == SDL_CONTROLLERBUTTONUP)
        set_held(&controls->pad, meaning_of_button(event->cbutton.button), event->cbutton.state);
    else if (event->type == SDL_CONTROLLERAXISMOTION)
        move_axis(controls, &event->caxis);
    else if (event->type == SDL_CONTROLLERDEVICEADDED)
        SDL_GameControllerOpen(event->cdevice.which);
    else if (event->type == SDL_CONTROLLERDEVICEREMOVED)
        controls->pad = controls->stick = 0;
    return controls_held(controls) & ~before & ~(uint32_t)UINT16_MAX;
}

/* A console's pad cannot be pressed both ways at once. */
uint16_t controls_buttons(const Controls *controls, unsigned rotation) {
    enum { WAYS = 4 };
    static const uint16_t clockwise[WAYS] = {BUTTON_UP, BUTTON_RIGHT, BUTTON_DOWN, BUTTON_LEFT};
    static const unsigned turns[] = {0, 3, 1};
    uint32_t held = controls_held(controls);
    uint16_t buttons =
        (uint16_t)(held & ~(uint32_t)(BUTTON_UP | BUTTON_RIGHT | BUTTON_DOWN | BUTTON_LEFT));
    for (unsigned way = 0; way < WAYS; way++)
        if ((held & clockwise[way]) && !(held & clockwise[(way + 2) % WAYS]))
            buttons |= clockwise[(way + turns[rotation]) % WAYS];
    return buttons;
}
