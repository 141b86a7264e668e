"""What the installed Jupyter can do for a kernel's privacy."""


def kernels_can_encrypt() -> bool:
    """Without encryption, anyone with an account on the machine can read a kernel's outputs."""
    import zmq
    from ipykernel.kernelspec import get_kernel_dict
    from jupyter_server.services.kernels.kernelmanager import MappingKernelManager

    return (
        zmq.has("curve")
        and hasattr(MappingKernelManager, "transport_encryption")
        and "curve" in get_kernel_dict()["metadata"].get("supported_encryption", ())
    )
