# Where every warp starts. The image opens with its header (isa/image/ImageHeader.h).
#
# A warp slot that is used again in a launch resumes 20 bytes before the end of the instruction that
# retired it, perhaps with more lanes than before. So the dispatch window is exactly five
# instructions, and sets sp every time.

        .option norelax
        .section .text.start, "ax"
        .globl  _start, __vx_image_header
_start:
__vx_image_header:
        j       dispatch
        .zero   24                      # filled in by the image writer
stack_log2:
        .word   13                      # upstream's 8 KiB, until a loader knows better
        .zero   32

dispatch:
        csrr    s11, 0xCE1              # the kernel
        csrr    a0, mscratch            # its arguments
        jal     enter
        .insn   r 0x0b, 7, 0, x0, x0, x0        # wsync
        .insn   r 0x0b, 0, 0, x0, x0, x0        # tmc x0

enter:
        csrr    t0, mhartid
        lw      t1, stack_log2
        sll     t0, t0, t1
        csrr    sp, 0xFC3               # the stacks end where shared memory begins
        sub     sp, sp, t0
        jr      s11
