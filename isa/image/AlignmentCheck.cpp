#include "isa/image/AlignmentCheck.h"

#include "isa/image/Notes.h"

#include <algorithm>

namespace vx::isa {

std::string describeAlignmentCheck(const Image &image, uint64_t pc) {
  for (const Note &note : std::ranges::equal_range(image.notes, pc, {}, &Note::address))
    if (note.is(NoteKind::AlignmentCheck))
      return "misaligned " + std::to_string(note.size) + "-byte " + image.noteNames[note.name];
  return "";
}

} // namespace vx::isa
