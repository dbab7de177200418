ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /source
COPY tools/packages/build.txt packages.txt
RUN apt-get update && xargs apt-get install -y --no-install-recommends < packages.txt
COPY CMakeLists.txt ./
COPY cmake cmake
COPY core core
COPY proto proto
COPY server server
COPY client client
RUN cmake -S . -B build -G Ninja -DRANKBOUND_BUILD_TESTS=OFF -DCMAKE_UNITY_BUILD=ON \
    && ninja -C build -j "$(nproc)" rankbound rankbound-server \
    && strip build/rankbound build/rankbound-server
# The packages that hold the libraries which the programs load.
RUN ldd build/rankbound build/rankbound-server | awk '$2 == "=>" { print $3 }' | xargs realpath \
    | sed 's|^/usr|*|' | xargs dpkg-query --search | cut -d: -f1 | sort -u > runtime-packages.txt

FROM ${BASE}
COPY --from=build /source/runtime-packages.txt /tmp/
# The certificates are those by which a webhook's host is checked.
RUN apt-get update \
    && xargs apt-get install -y --no-install-recommends ca-certificates < /tmp/runtime-packages.txt \
    && apt-get clean \
    && rm -r /var/lib/apt/lists/* /tmp/runtime-packages.txt \
    && useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin rankbound \
    && install -d -o rankbound -g rankbound /data
COPY --from=build /source/build/rankbound /source/build/rankbound-server /usr/local/bin/
ENV RANKBOUND_GRPC=0.0.0.0:50051 RANKBOUND_HTTP=0.0.0.0:8080 RANKBOUND_DATA=/data
USER 10001
VOLUME /data
EXPOSE 50051 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["rankbound-server", "health"]
ENTRYPOINT ["rankbound-server"]
