// The operands of a product, and their copies in the order in which blocks read them.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "element.h"
#include "loops.h"

// The rows of a left operand, or the columns of a right one. Element k of a line is
// data[line * line_step + k * k_step].
typedef struct {
  const Element* data;
  long line_step, k_step;
} Lines;

static inline Lines rows_of(const Element* first, long width) { return (Lines){first, width, 1}; }

static inline Lines columns_of(const Element* first, long width) {
  return (Lines){first, 1, width};
}

// One operand's part of the current tile, in panels of `width` lines. A last, narrow panel is
// always packed, so that no block reads past the operand.
typedef struct {
  Lines source;
  long width;
  bool packs_all;
  Element* buffer;
  Range lines, ks;
} Panels;

static inline long first_packed(const Panels* panels) {
  const Range lines = panels->lines;
  return panels->packs_all ? lines.first : lines.end - length(lines) % panels->width;
}

// Moves on to a tile. How often that means packing is up to the order of the tiles.
INLINED void turn_to(Panels* panels, Range lines, Range ks) {
  if (panels->lines.first == lines.first && panels->ks.first == ks.first) {
    return;
  }
  panels->lines = lines;
  panels->ks = ks;
  const Lines source = panels->source;
  const long width = panels->width;
  Element* restrict packed = panels->buffer;
  for (long first = first_packed(panels); first < lines.end; first += width) {
    const long count = min(width, lines.end - first);
    LOOP(vectorize(disable) unroll(disable))
    for (long k = ks.first; k < ks.end; ++k, packed += width) {
      const Element* from = source.data + first * source.line_step + k * source.k_step;
      if (count == width && source.line_step == 1) {
        memcpy(packed, from, width * sizeof *packed);
        continue;
      }
      // Repeats of the last line fill a narrow panel. Their sums are never stored.
      for (long line = 0; line < width; ++line) {
        packed[line] = from[min(line, count - 1) * source.line_step];
      }
    }
  }
}

// The panel that starts at a line, with k counted from the start of the tile.
INLINED Lines panel_at(const Panels* panels, long line) {
  const long packed_lines = line - first_packed(panels);
  if (panels->packs_all || packed_lines >= 0) {
    return columns_of(panels->buffer + packed_lines * length(panels->ks), panels->width);
  }
  Lines panel = panels->source;
  panel.data += line * panel.line_step + panels->ks.first * panel.k_step;
  return panel;
}
