# The floor of the index: on x86-64 Linux, read standard input to its end, write a line and exit.
        .intel_syntax noprefix
        .globl _start
_start: sub rsp, 1024
more:   xor eax, eax            # read(0, the stack, 1024)
        xor edi, edi
        mov rsi, rsp
        mov edx, 1024
        syscall
        test rax, rax
        jg more
        mov byte ptr [rsp], 10  # write(1, a line end, 1): the empty plan
        mov eax, 1
        mov edi, 1
        mov edx, 1
        syscall
        mov eax, 231            # exit_group(0)
        xor edi, edi
        syscall
        .section .note.GNU-stack, "", @progbits
