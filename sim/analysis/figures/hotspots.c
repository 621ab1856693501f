/* Weighs each instruction by how often it ran, and by its mean time with any library call. */
#include "sim/analysis/figures/hotspots.h"

struct Hotspots {
    const Figures *figures;
    Rerun *rerun;
    double *totals; /* of the whole run; both are by index into Report.code */
    double *weights;
};

static const CodeCost *code_at(const Hotspots *hotspots, guint index) {
    return &g_array_index(hotspots->figures->report->code, CodeCost, index);
}

Hotspots *hotspots_new(const Figures *figures) {
    const Report *report = figures->report;
    Hotspots hotspots = {figures, rerun_new(&figures->session->waypoints),
                         g_new0(double, report->code->len + 1),
                         g_new0(double, report->code->len + 1)};
    EACH (const CallArc, arc, report->arcs) {
        guint index = report_code_index(report, arc->address, arc->overlay);
        if (!figures->listed[arc->callee]->leads_to_own && index < report->code->len)
            hotspots.totals[index] += (double)arc->busy_ticks;
    }
    for (guint i = 0; i < report->code->len; i++)
        hotspots.totals[i] += (double)code_at(&hotspots, i)->busy_ticks;
    return g_memdup2(&hotspots, sizeof hotspots);
}

void hotspots_free(Hotspots *hotspots) {
    rerun_free(hotspots->rerun);
    g_free(hotspots->totals);
    g_free(hotspots->weights);
    g_free(hotspots);
}

void hotspots_study(Hotspots *hotspots, const Picture *picture) {
    Cpu *cpu = &rerun_machine(hotspots->rerun)->cpu;
    double others = (double)MAX(hotspots->figures->accounts->pictures.work_ticks.count, 2) - 1;
    if (picture) {
        rerun_seek(hotspots->rerun, picture->start.cycles);
        cpu_clear_costs(cpu);
        rerun_read(hotspots->rerun, picture->end.cycles, (RerunReader){0});
    }
    for (guint i = 0; i < hotspots->figures->report->code->len; i++) {
        const CodeCost *code = code_at(hotspots, i);
        double part =
            picture ? MIN(1, (double)cpu_cost(cpu, code->address).count / (double)code->cost.count)
                    : 0;
        double all = 1 - (double)code->early_count / (double)code->cost.count;
        hotspots->weights[i] = hotspots->totals[i] * (picture ? part - (all - part) / others : all);
    }
}

const CodeCost *hotspots_find(const Hotspots *hotspots, const Function *function) {
    const Figures *figures = hotspots->figures;
    const double *weights = hotspots->weights;
    const CodeCost *best = NULL;
    SourceLine line = {0};
    double most = 0, sum = 0;
    guint peak = 0;
    for (guint i = 0; i < figures->report->code->len; i++) {
        const CodeCost *code = code_at(hotspots, i);
        if (code->function != figures->functions[function->id].place)
            continue;
        SourceLine here = symbols_line(figures->symbols, code->address, code->overlay);
        bool follows = here.file && here.file == line.file && here.line == line.line;
        line = here;
        sum = weights[i] + (follows ? sum : 0);
        peak = follows && weights[peak] >= weights[i] ? peak : i;
        if (sum > most) {
            most = sum;
            best = code_at(hotspots, peak);
        }
    }
    return best;
}
