/// A page that is one file: a template from web/, with styles, data and scripts set into its "{{...}}" slots.
#pragma once

#include "reports/io/json.h"

/// web/figures/, for pages with tables and plots.
extern const char embedded_reports_web_figures_figures_css[], embedded_reports_web_figures_parts_js[],
    embedded_reports_web_figures_plot_js[];

typedef struct {
    FILE *stream;
    const char *rest;   ///< Of the template.
    const char *ending; ///< Of web/page.html, which is around it.
} html_page;

/// Prints the head that all pages share, with `styles` after base.css, and gives the page of the template
/// `body`. Only a page that `is_served` may make requests, and only to its own server.
html_page html_begin(FILE *stream, const char *body, const char *const *styles, bool is_served);

/// Fills the last slot with elements.js and then `scripts`, and ends the page.
void html_end(html_page *page, const char *const *scripts);

/// Prints the template up to its next slot.
void html_advance(html_page *page);

/// Advances, and fills the slot with our own `texts`, a list that ends with NULL.
void html_fill(html_page *page, const char *const *texts);

/// Advances, and fills the slot, which is within a <script> element, with a record as JSON.
void html_fill_json(html_page *page, const json_format *format, const void *record);

/// Prints JSON so that no text in it can end the <script> element that holds it.
void html_print_json(FILE *stream, const char *json);
