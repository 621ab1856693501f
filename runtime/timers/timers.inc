; What the timer modules share. Each field is a byte array, indexed by timer. The sleepers' timers
; follow the game's.

        .include "qp_timers.inc"

        .import _qp_sleeper_fields, _qp_timer_links, _qp_timer_fields
        .global qp_timer_wheel, qp_timer_arm, qp_timer_start_masked, qp_timer_unlink
        .global qp_timer_status, qp_sleeper_find, qp_sleeper_start, qp_sleeper_wake, qp_sleeper_free

ALL      = _qp_timer_fields - _qp_timer_links
SLEEPERS = (_qp_timer_links - _qp_sleeper_fields) / 6
NUMBERED = ALL - SLEEPERS

; A link is the next timer in the same slot of the wheel, or one of these.
LAST    = $80
NO_JOB  = $81                   ; a timer is running if its link is below this
STOPPED = $C0                   ; the only one with bit 6 set

; qp_timer_start reads two fields, which take whichever pair of places crosses no page.
CROSSES = >_qp_timer_links <> >(_qp_timer_links + 2 * ALL - 1)

link          = _qp_timer_links + CROSSES * 2 * ALL
due_low       = link + ALL                      ; also its slot, unless it is late
job_low       = _qp_timer_links + (1 - CROSSES) * 2 * ALL
job_high      = job_low + ALL                   ; 0 in a free sleeper
argument_low  = _qp_timer_fields + 3 * ALL      ; a sleeper's own number
argument_high = _qp_timer_fields + 4 * ALL      ; how often that sleeper has been freed
period_low    = _qp_timer_fields + 5 * ALL
period_high   = _qp_timer_fields + 6 * ALL
due_high      = _qp_timer_fields + 7 * ALL
repeats       = _qp_timer_fields + 8 * ALL      ; in bit 7
late          = _qp_timer_fields + 9 * ALL      ; not 0: refused by the queue, so in the next slot

; Byte n of the six that a sleeper keeps.
.define kept(n) _qp_sleeper_fields + (n) * SLEEPERS - NUMBERED
