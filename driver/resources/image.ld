/* The layout of a kernel image: start-up code with the header, the rest that is read-only, data,
   and zeros. The address is kImageLinkAddress, where upstream's loader expects an image; ours
   moves it. */

ENTRY(_start)

SECTIONS {
  . = 0x180000000;
  .text : { KEEP(*(.text.start)) *(.text .text.*) }
  __vx_code_end = .;
  .rodata : { *(.rodata .rodata.* .srodata .srodata.* .data.rel.ro .data.rel.ro.*) }
  .got : { *(.got) }
  . = ALIGN(64);
  __vx_read_only_end = .;

  .data : {
    __vx_constant_begin = .;
    *(.vx_constant.*)
    __vx_constant_end = .;
    *(.data .data.* .sdata .sdata.*)
  }
  . = ALIGN(64);
  __vx_data_end = .;

  .bss : { *(.bss .bss.* .sbss .sbss.* COMMON) }
  . = ALIGN(64);
  __vx_image_end = .;

  .init_array : { KEEP(*(.init_array .init_array.* .ctors)) }
  ASSERT(SIZEOF(.init_array) == 0, "device variables cannot have constructors")

  /* Only tools unwind a device stack, with .debug_frame. This cannot hold addresses so high. */
  /DISCARD/ : { *(.eh_frame .note.*) }
}
