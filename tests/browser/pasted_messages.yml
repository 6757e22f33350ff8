# Further messages that a reader may paste, by the entry that should come first. They are worded as
# PyTorch, Triton and the driver word them, and no run of ours captured them on a GPU.
cuda-not-available:
  - "RuntimeError: No CUDA GPUs are available"
  - "RuntimeError: Found no NVIDIA driver on your system. Please check that you have an NVIDIA GPU and installed a driver"
  - "UserWarning: CUDA initialization: The NVIDIA driver on your system is too old (found version 12040). Please update your GPU driver"
  - "RuntimeError: CUDA unknown error - this may be due to an incorrectly set up environment, e.g. changing env variable CUDA_VISIBLE_DEVICES after program start. Setting the available devices to be zero."
  - "RuntimeError: Cannot re-initialize CUDA in forked subprocess. To use CUDA with multiprocessing, you must use the 'spawn' start method"
  - "RuntimeError: Unexpected error from cudaGetDeviceCount(). Did you run some cuda functions before calling NumCudaDevices() that might have already set an error? Error 802: system not yet initialized"
  - "RuntimeError: CUDA error: invalid device ordinal"
  - "RuntimeError: CUDA error: CUDA-capable device(s) is/are busy or unavailable"
  - "RuntimeError: CUDA error: initialization error"
cudnn:
  - "RuntimeError: cuDNN error: CUDNN_STATUS_NOT_INITIALIZED"
data-parallelism:
  - "RuntimeError: Expected to have finished reduction in the prior iteration before starting a new one. This error indicates that your module has parameters that were not used in producing loss."
recompilation:
  - |
    W0101 08:18:21.905000 9303 torch/_dynamo/convert_frame.py:1994] [0/8] torch._dynamo hit config.recompile_limit (8)
    W0101 08:18:21.905000 9303 torch/_dynamo/convert_frame.py:1994] [0/8]    function: 'double' (train.py:10)
    W0101 08:18:21.905000 9303 torch/_dynamo/convert_frame.py:1994] [0/8]    last reason: 0/7: tensor 'x' size mismatch at index 0. expected 320, actual 360
    W0101 08:18:21.905000 9303 torch/_dynamo/convert_frame.py:1994] [0/8] To log all recompilation reasons, use TORCH_LOGS="recompiles".
    W0101 08:18:21.905000 9303 torch/_dynamo/convert_frame.py:1994] [0/8] To diagnose recompilation issues, see https://docs.pytorch.org/docs/main/user_guide/torch_compiler/compile/programming_model.recompilation.html
out-of-memory:
  - "RuntimeError: CUDA out of memory. Tried to allocate 20.00 MiB (GPU 0; 8.00 GiB total capacity; 7.20 GiB already allocated; 0 bytes free; 7.30 GiB reserved in total by PyTorch) If reserved memory is >> allocated memory try setting max_split_size_mb to avoid fragmentation."
no-kernel-image:
  - |
    NVIDIA GeForce RTX 5090 with CUDA capability sm_120 is not compatible with the current PyTorch installation.
    The current PyTorch install supports CUDA capabilities sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90.
illegal-memory-access:
  - "RuntimeError: Triton Error [CUDA]: an illegal memory access was encountered"
  # The watchdog only passes this one on.
  - "[rank3] Process group watchdog thread terminated with exception: CUDA error: an illegal memory access was encountered"
invalid-launch:
  - "RuntimeError: Triton Error [CUDA]: invalid argument"
  - "RuntimeError: CUDA error: too many resources requested for launch"
cublas-errors:
  - "RuntimeError: CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`"
  - "RuntimeError: CUDA error: CUBLAS_STATUS_INVALID_VALUE when calling `cublasGemmEx( handle, opa, opb, m, n, k, &falpha, a, CUDA_R_16F, lda, b, CUDA_R_16F, ldb, &fbeta, c, CUDA_R_16F, ldc, CUDA_R_32F, CUBLAS_GEMM_DEFAULT_TENSOR_OP)`"
host-and-device:
  - "RuntimeError: Expected all tensors to be on the same device, but found at least two devices, cuda:0 and cpu!"
input-pipeline:
  - "RuntimeError: DataLoader worker (pid 41) is killed by signal: Bus error. It is possible that dataloader's workers are out of shared memory. Please try to raise your shared memory limit."
xid-error:
  - "RuntimeError: CUDA error: uncorrectable ECC error encountered. For debugging consider passing CUDA_LAUNCH_BLOCKING=1"
