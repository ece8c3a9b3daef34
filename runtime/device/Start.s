# Where every warp starts. The image opens with its header (isa/image/ImageHeader.h).
#
# A warp slot that is used again in a launch resumes 20 bytes before the end of the instruction that
# retired it, perhaps with more lanes than before. So a dispatch window is exactly five
# instructions, and sets sp every time.

        .include "Vortex.inc"           # made from the tables in isa/instructions

        .macro  dispatch enter
        read_csr s11, cta_entry         # the kernel
        read_csr a0, mscratch           # its arguments
        jal     \enter
        wsync
        tmc     zero
        .endm

        .option norelax
        .section .text.start, "ax"
        .globl  _start, __vx_has_descriptors, __vx_printing_has_descriptors, __vx_heap_has_descriptors
        .cfi_sections .debug_frame
_start:
        .cfi_startproc
        .cfi_undefined ra               # a debugger's backtrace ends here
        j       plain_start
        .zero   56                      # filled in by the image writer
__vx_has_descriptors:
__vx_printing_has_descriptors:
__vx_heap_has_descriptors:
        .word   0

plain_start:
        dispatch plain_enter
plain_enter:
        li      t1, 13                  # upstream's stacks of 8 KiB
        j       set_stack

        .org    92                      # isa::kDescribedStartOffset
        dispatch described_enter
described_enter:
        lw      t1, -8(a0)              # LaunchDescriptor::stackLog2
set_stack:
        read_csr t0, mhartid
        sll     t0, t0, t1
        read_csr sp, local_mem_base     # the stacks end where shared memory begins
        sub     sp, sp, t0
        jr      s11
        .cfi_endproc

# The software form of a trap ends here. Without a descriptor the host cannot be told of it, and the
# warp goes where upstream's ebreak would send it.
        .section .text.retire, "ax"
        .globl  __vx_retire
__vx_retire:
        lw      t0, __vx_has_descriptors
        lla     t1, described_enter - 8 # the last two instructions of its window
        mul     t1, t1, t0
        jr      t1
