ARG BASE=debian:12-slim
ARG MICROMAMBA=mambaorg/micromamba:2.3.3

FROM ${MICROMAMBA} AS micromamba

# The certificates are those by which conda-forge and a webhook's host are checked. The time zones
# are for Parquet's zoned times.
FROM ${BASE} AS base
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates tzdata \
    && apt-get clean \
    && rm -r /var/lib/apt/lists/*

FROM base AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/
WORKDIR /source
COPY tools/packages/conda-build.txt packages.txt
RUN micromamba create -y -q -p /libraries --override-channels -c conda-forge -f packages.txt
COPY CMakeLists.txt packaging/bundle.py ./
COPY cmake cmake
COPY core core
COPY proto proto
COPY server server
COPY client client
ENV PATH=/libraries/bin:/usr/local/bin:/usr/bin:/bin CC=gcc CXX=g++ CMAKE_PREFIX_PATH=/libraries
RUN cmake -S . -B build -G Ninja -DRANKBOUND_BUILD_TESTS=OFF -DCMAKE_UNITY_BUILD=ON \
    && ninja -C build -j "$(nproc)" rankbound rankbound-server \
    && ./bundle.py build /libraries /bundle

FROM base
RUN useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin rankbound \
    && install -d -o rankbound -g rankbound /data \
    && ln -s /opt/rankbound/bin/rankbound /opt/rankbound/bin/rankbound-server /usr/local/bin/
COPY --from=build /bundle /opt/rankbound
ENV RANKBOUND_GRPC=0.0.0.0:50051 RANKBOUND_HTTP=0.0.0.0:8080 RANKBOUND_DATA=/data
# `docker stop` kills after 10 seconds.
ENV RANKBOUND_DRAIN_SECONDS=8
USER 10001
VOLUME /data
EXPOSE 50051 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["rankbound-server", "health"]
ENTRYPOINT ["rankbound-server"]
