"""Reports of tools, debuggers and runtimes whose frames begin with helpers that only throw."""

from tests.corpus.traces.samples import sample

TOOLS = {
    "gradle": sample(
        """
        * What went wrong:
        Execution failed for task ':app:checkShelf'.
        > Could not resolve all files for configuration ':app:runtime'.
           > Could not find org.loom:shelf:2.1.
             Required by:
                 project :app

        * Try:
        > Run with --info option to get more log output.
        """,
        "build",
        "Could not find org.loom:shelf:2.1.",
    ),
    "spring boot": sample(
        "*****\nAPPLICATION FAILED TO START\n*****\n\nDescription:\n\nWeb server failed to start. Port 8080 was already in use.\n\nAction:",
        "jvm",
        "Web server failed to start. Port 8080 was already in use.",
    ),
    "miette": sample(
        "  × Failed to download `loom==1.0`\n  ├─▶ Request failed after 3 retries\n  ╰─▶ invalid peer certificate:\n      UnknownIssuer\n  help: try again",
        "other",
        "Failed to download `loom==1.0`: invalid peer certificate: UnknownIssuer",
    ),
    "cargo's causes": sample(
        "error: failed to open the shelf\n\nCaused by:\n  0: reading the index\n  1: Permission denied (os error 13)",
        "other",
        "error: failed to open the shelf: Permission denied (os error 13)",
    ),
    "an exception listed above its frames": sample(
        '- **Exception Type:** KeyError\n- **Exception Message:** no yarn\n## Stack Trace\n  File "a/shelf.py", line 4, in take\n    return yarn[x]',
        "python",
        "KeyError: no yarn",
        "shelf.take",
    ),
    "dart": sample(
        """
        Unhandled exception:
        Bad state: No element
        #0      List.first (dart:core-patch/growable_array.dart:343:5)
        #1      Shelf.take.<anonymous closure> (package:loom/shelf.dart:8:3)
        """,
        "dart",
        "Bad state: No element",
        "Shelf.take",
    ),
    "turborepo": sample(
        "web:dev: TypeError: shelf is not iterable\nweb:dev:     at take (/app/shelf.js:4:11)",
        "javascript",
        "TypeError: shelf is not iterable",
        "take",
    ),
    "paddle without a class": sample(
        "处理失败：(NotFound) The shelf is empty. (at ../paddle/shelf.cc:12)",
        "other",
        "(NotFound) The shelf is empty. (at shelf.cc:12)",
    ),
    "objective-c": sample(
        """
        2024-01-02 10:00:00.123 Loom[812:4410] *** Terminating app due to uncaught exception 'NSInvalidArgumentException', reason: 'unrecognized selector'
        *** First throw call stack:
        (
            0   CoreFoundation   0x000000010d1b1d4b __exceptionPreprocess + 171
            1   libobjc.A.dylib  0x000000010cc1321e objc_exception_throw + 48
            2   CoreFoundation   0x000000010d221f04 -[NSObject(NSObject) doesNotRecognizeSelector:] + 132
            3   CoreFoundation   0x000000010d137005 ___forwarding___ + 1013
            4   CoreFoundation   0x000000010d136b88 _CF_forwarding_prep_0 + 120
            5   Loom             0x000000010c63a5f1 __20-[Shelf takeAt:]_block_invoke + 97
        )
        """,
        "native",
        "Terminating app due to uncaught exception 'NSInvalidArgumentException', reason: 'unrecognized selector'",
        "-[Shelf takeAt:]",
    ),
    "xcode's navigator": sample(
        """
        Thread 1: EXC_BAD_ACCESS (code=1, address=0x10)
        #0	0x0000000180a1b2c4 in objc_msgSend ()
        #1	0x0000000102a3f1d0 in -[Shelf takeAt:] at /Users/a/Loom/Shelf.m:42
        #2	0x0000000102a3f2e0 in main at /Users/a/Loom/main.m:14
        """,
        "native",
        "EXC_BAD_ACCESS",
        "-[Shelf takeAt:]",
        "main",
    ),
    "swift": sample(
        """
        Loom/Shelf.swift:12: Fatal error: Unexpectedly found nil while unwrapping an Optional value
        0   libswiftCore.dylib  0x00000001a1b2c3d4 _assertionFailure(_:_:file:line:flags:) + 312
        1   Loom                0x0000000102a3f1d0 Shelf.take(at:) + 120
        2   Loom                0x0000000102a3f2e0 closure #1 in Shelf.open() + 40
        """,
        "native",
        "Fatal error: Unexpectedly found nil while unwrapping an Optional value",
        "Shelf.take",
        "Shelf.open",
    ),
    "valgrind's other errors": sample(
        """
        ==812== Mismatched free() / delete / delete []
        ==812==    at 0x4C30D3B: free (vg_replace_malloc.c:530)
        ==812==    by 0x4008A1: Shelf::clear() (shelf.cc:9)
        ==812==  Address 0x5b7dc80 is 0 bytes inside a block of size 4 alloc'd
        ==812==    at 0x4C3017F: operator new(unsigned long) (vg_replace_malloc.c:334)
        ==812==    by 0x400891: Shelf::fill() (shelf.cc:5)
        """,
        "native",
        "Mismatched free() / delete / delete []",
        "Shelf::clear",
    ),
    "valgrind's leak": sample(
        """
        ==812== 40 bytes in 1 blocks are definitely lost in loss record 3 of 9
        ==812==    at 0x4C2FB0F: malloc (in /usr/lib/valgrind/vgpreload_memcheck-amd64-linux.so)
        ==812==    by 0x400891: fill (shelf.c:5)
        """,
        "native",
        "40 bytes in 1 blocks are definitely lost",
        "fill",
    ),
    "thread sanitizer": sample(
        """
        WARNING: ThreadSanitizer: data race (pid=812)
          Write of size 4 at 0x7b0400000010 by thread T1:
            #0 Shelf::put(int) /src/shelf.cc:12:9 (loom+0x4b2a1)
            #1 worker /src/main.c:8 (loom+0x4b300)

          Previous read of size 4 at 0x7b0400000010 by main thread:
            #0 Shelf::take() /src/shelf.cc:20:3 (loom+0x4b3c1)
        """,
        "native",
        "ThreadSanitizer: data race",
        "Shelf::put",
        "worker",
    ),
    "gdb on go": sample(
        """
        Program terminated with signal SIGABRT, Aborted.
        #0  runtime.raise () at /usr/local/go/src/runtime/sys_linux_amd64.s:154
        #1  0x000000000044f1a5 in runtime.dieFromSignal (sig=6) at /usr/local/go/src/runtime/signal_unix.go:903
        #2  0x0000000000437b52 in runtime.gopanic (e=...) at /usr/local/go/src/runtime/panic.go:1017
        #3  0x00000000004a1b2c in example.com/loom/store.(*Shelf).Take (s=0x0) at /src/shelf.go:12
        #4  0x00000000004a1c3d in main.main () at /src/main.go:8
        """,
        "native",
        "SIGABRT, Aborted",
        "store.Shelf.Take",
        "main.main",
    ),
    "c++ throw helpers": sample(
        """
        terminate called after throwing an instance of 'std::runtime_error'
          what():  no yarn
        #0  0x00007f01 in boost::throw_exception<std::runtime_error> (e=...) at throw.hpp:70
        #1  0x00007f02 in boost::asio::detail::do_throw_error (err=...) at throw_error.ipp:38
        #2  0x00007f03 in Shelf::take (this=0x1) at shelf.cc:9
        """,
        "native",
        "std::runtime_error: no yarn",
        "Shelf::take",
    ),
    "jvm throw helpers": sample(
        """
        java.lang.NullPointerException: yarn
            at java.base/java.util.Objects.requireNonNull(Objects.java:233)
            at com.google.common.base.Preconditions.checkNotNull(Preconditions.java:9)
            at kotlin.jvm.internal.Intrinsics.throwNpe(Intrinsics.java:4)
            at loom.Shelf.take(Shelf.java:8)
        """,
        "jvm",
        "java.lang.NullPointerException: yarn",
        "loom.Shelf.take",
    ),
    ".net throw helpers": sample(
        """
        System.ArgumentNullException: Value cannot be null.
           at System.ArgumentNullException.Throw(String paramName)
           at System.Linq.ThrowHelper.ThrowArgumentNullException(ExceptionArgument argument)
           at Loom.Shelf.Take(String yarn) in C:\\src\\Shelf.cs:line 8
        """,
        "dotnet",
        "System.ArgumentNullException: Value cannot be null.",
        "Loom.Shelf.Take",
    ),
}
