# From the checkout's root:
#   docker build -f deploy/Dockerfile --target cpu -t pyengines-cpu .
#   docker build -f deploy/Dockerfile --target gpu -t pyengines-gpu .

FROM python:3.11-bookworm AS wheel
COPY . /source
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheel /source

FROM python:3.11-slim-bookworm AS base
# KubeRay's health checks may call wget.
RUN apt-get update \
    && apt-get install -y --no-install-recommends wget \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 pyengines
# KubeRay submits its job through the dashboard, which is in ray[default].
# Keep the version equal to rayVersion in ray-job.yaml.
RUN --mount=from=wheel,source=/wheel,target=/wheel \
    pip install --no-cache-dir "$(echo /wheel/*.whl)[train,cluster]" "ray[default]==2.61.0"
ENV RAY_AUTH_MODE=token RAY_USAGE_STATS_ENABLED=0
WORKDIR /home/pyengines
CMD ["pyengines", "--help"]

FROM base AS gpu
RUN pip uninstall -y tensorflow-cpu && pip install --no-cache-dir "tensorflow[and-cuda]>=2.21"
USER 1000

FROM base AS cpu
USER 1000
