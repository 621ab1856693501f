/* A lead loses weight each time that it is tried, so that none holds the search for good. */
#include "cmd/search/leads.h"

#include <math.h>

Leads *leads_new(size_t count, double rank_power, double patience) {
    Leads *leads = g_malloc0(sizeof *leads + count * sizeof(Lead));
    leads->count = count;
    leads->rank_power = rank_power;
    leads->patience = patience;
    return leads;
}

void lead_clear(Lead *lead) {
    g_clear_pointer(&lead->route, route_free);
    g_clear_pointer(&lead->checkpoints, g_ptr_array_unref);
}

void leads_free(Leads *leads) {
    for (size_t i = 0; i < leads->count; i++)
        lead_clear(&leads->all[i]);
    g_free(leads);
}

static double rank_of(const Leads *leads, const Lead *lead) {
    double rank = 1;
    for (size_t i = 0; i < leads->count; i++)
        rank += leads->all[i].merit > lead->merit;
    return rank;
}

static double weigh(const Leads *leads, const Lead *lead) {
    if (!lead->route)
        return 0;
    double worth =
        leads->rank_power > 0 ? pow(rank_of(leads, lead) + 1, -leads->rank_power) : lead->merit;
    return worth / pow(1 + lead->tries / leads->patience, 2);
}

Lead *leads_draw(Leads *leads, GRand *random) {
    Lead *drawn = NULL;
    double total = 0;
    for (Lead *lead = leads->all; lead < leads->all + leads->count; lead++) {
        double weight = weigh(leads, lead);
        total += weight;
        if (weight > 0 && g_rand_double(random) * total <= weight)
            drawn = lead;
    }
    return drawn;
}

Lead *leads_weakest(Leads *leads) {
    Lead *weakest = leads->all;
    for (Lead *lead = leads->all; lead < leads->all + leads->count; lead++)
        if (weigh(leads, lead) < weigh(leads, weakest))
            weakest = lead;
    return weakest;
}

Lead *leads_for_trait(Leads *leads, unsigned trait) {
    Lead *least = leads->all;
    for (Lead *lead = leads->all; lead < leads->all + leads->count; lead++) {
        if (lead->route && lead->trait == trait)
            return lead;
        if (lead->merit < least->merit)
            least = lead;
    }
    return least;
}

double leads_highest_merit(const Leads *leads) {
    double highest = 0;
    for (size_t i = 0; i < leads->count; i++)
        highest = fmax(highest, leads->all[i].merit);
    return highest;
}
