(ns linsweep.jepsen-test
  "Runs in an empty folder, with linsweep on the PATH and the repository's root in LINSWEEP_ROOT."
  (:require [clojure.edn :as edn]
            [clojure.java.io :as io]
            [clojure.string :as str]
            [clojure.test :refer [are deftest is testing]]
            [jepsen.checker :as checker]
            [jepsen.independent :refer [tuple]]
            [knossos.model :as model]
            [linsweep.jepsen :as linsweep]))

(defrecord Op [index type process f value])
(defrecord Point [x])

(defn in-root [path] (io/file (System/getenv "LINSWEEP_ROOT") path))

(defn recorded [path]
  (edn/read-string {:default tagged-literal} (str "[" (slurp (in-root path)) "]")))

(defn serial
  "One process's history, from each operation's f and value."
  [& steps]
  (vec (for [[f value] (partition 2 steps), type [:invoke :ok]]
         (->Op nil type 0 f value))))

(defn on [k ops] (mapv #(update % :value (partial tuple k)) ops))

(defn check
  ([options history] (check options history {} {}))
  ([options history test opts]
   (checker/check (linsweep/checker (merge {:device :host} options)) test history opts)))

(defn valid? [model history] (:valid? (check {:model model, :explain 0} history)))

(def stale (serial :write 1 :write 2 :read 1))
(def fresh (serial :write 1 :read 1))

(deftest knossos-models-and-their-initial-values
  (are [model good bad] (= [true false] (map #(valid? model (apply serial %)) [good bad]))
    (model/register) [:read nil] [:read 0]
    (model/register "é\n") [:read "é\n"] [:read "?\n"]
    (model/cas-register -1) [:cas [-1 2] :read 2] [:cas [1 2]]
    (model/cas-register false) [:cas [false 1]] [:cas [nil 1]]
    (model/mutex) [:acquire nil] [:release nil]
    (model/->Mutex true) [:release nil] [:acquire nil]
    (model/multi-register {:x 1, 2 3}) [:txn [[:read :x 1] [:read 2 3]]] [:txn [[:read :x 3]]]
    (model/set) [:add 1 :read #{1}] [:add 1 :read #{}]
    (model/->Set #{5}) [:read #{5}] [:read #{}]
    (model/unordered-queue) [:enqueue 1 :enqueue 2 :dequeue 2] [:dequeue 1]
    (model/->UnorderedQueue [1 1]) [:dequeue 1 :dequeue 1] [:dequeue 1 :dequeue 1 :dequeue 1]
    (model/fifo-queue) [:enqueue 1 :enqueue 2 :dequeue 1] [:enqueue 1 :enqueue 2 :dequeue 2]
    (model/->FIFOQueue (conj clojure.lang.PersistentQueue/EMPTY 1 2)) [:dequeue 1] [:dequeue 2])
  (is (true? (valid? model/noop stale))))

(deftest named-models-and-options
  (is (true? (:valid? (check {:model :counter, :initial 5, :algorithm :wgl} (serial :add 1 :read 6)))))
  (is (false? (:valid? (check {:model :register, :nil-reads :exact, :verify true}
                              (serial :write 1 :read nil)))))
  (is (= ["b"] (:failures (check {:model "kv"} (for [k ["a" "b"], op (serial :put "a" :get k)]
                                                 (assoc op :key k))))))
  (testing "a .cl file reaches the command, which has no device for it here"
    (is (re-find #"OpenCL" (:error (check {:model (in-root "examples/versioned_register.cl")} fresh))))))

(deftest mistakes-are-refused-before-the-test-runs
  (are [options message] (thrown-with-msg? Exception message (linsweep/checker options))
    {} #"no model for nil"
    {:model (->Point 1)} #"no model for .*Point"
    {:model :register, :nil-read :exact} #"no option :nil-read"
    {:model :register, :keys :pairs} #":keys takes"
    {:model (model/register), :initial 0} #"takes no :initial"))

(deftest what-was-not-checked-is-unknown
  (are [options history message] (let [result (check (merge {:model :register} options) history)]
                                   (and (= :unknown (:valid? result)) (re-find message (:error result))))
    {:program "./absent"} fresh #"Install linsweep"
    {:program "true"} fresh #"exited with status 0"
    {:model :regster} fresh #"no model 'regster'"
    {:timeout :soon} fresh #"--timeout takes"
    {} (serial :frobnicate 1) #"frobnicate"
    {:model :cas-register} (into (on 1 fresh) (serial :cas [1 2])) #"not one")
  (is (= (fresh 1) (:op (check {:model :register} (into fresh [(fresh 1)]))))))

(deftest a-key-that-runs-out-of-time-is-no-failure
  (let [crowd (for [type [:invoke :ok], n (range 100)]
                (->Op nil type n (if (even? n) :write :cas) (if (even? n) (mod n 14) [(mod n 14) (mod n 9)])))
        options {:model :cas-register, :timeout 0.05, :explain 0
                 :tune "only-sweeps,no-dominance,no-eager,no-hiding,no-twins,no-narrow,no-loose,no-relaxed"}
        result (check options (into (on :hard crowd) (on :easy fresh)))]
    (is (= [:unknown []] ((juxt :valid? :failures) result)))
    (is (= {:valid? :unknown, :cause :timeout} (dissoc (get-in result [:results :hard]) :op)))))

(deftest a-failure-and-its-page
  (let [test {:name "one", :start-time "now"}
        result (check {:model (model/register)} stale test {:subdirectory ["independent" 7]})]
    (is (false? (:valid? result)))
    (is (identical? (peek stale) (:op result)))
    (is (re-find #"lines 5-6, returned 1, but only 2" (:sentence result)))
    (is (= (take-nth 2 stale) (:counterexample result)))
    (is (= "store/one/now/independent/7/linsweep.html" (:page result)))
    (is (str/includes? (slurp (:page result)) "<title>invalid: history.edn</title>"))))

(deftest failing-keys-are-the-tests-own
  (let [bad [0 nil "../é" [1 :a] (->Point 1) (keyword "a b") (random-uuid) 1.5]
        history (concat (mapcat #(on % stale) bad) (on :fine fresh))
        result (check {:model (model/register)} history {:name "keys", :start-time "now"} {})
        pages (map #(get-in result [:results % :page]) bad)]
    (is (= [false bad] ((juxt :valid? :failures) result)))
    (is (= {:valid? true} (get-in result [:results :fine])))
    (is (= (for [k bad] [k 1]) (for [k bad] (get-in result [:results k :op :value]))))
    (is (= "store/keys/now/independent/0/linsweep.html" (first pages)))
    (is (= (set pages) (set (map str (filter #(.isFile %) (file-seq (io/file "store/keys")))))))
    (is (apply distinct? pages))))

(deftest only-so-many-keys-are-explained
  (let [{:keys [results failures]} (check {:model :register, :explain 1} (mapcat #(on % stale) [1 2]))]
    (is (= [1 2] failures))
    (is (= [true false] (map #(contains? (results %) :sentence) failures)))))

(deftest pairs-are-keys-only-if-they-are-tuples
  (let [pairs (serial :write [1 5] :write [2 6] :read [1 5])]
    (is (false? (valid? (model/register) pairs)))
    (is (true? (:valid? (check {:model (model/register), :keys :tuple} pairs))))))

(deftest a-failure-across-keys-passes-no-key
  (let [options {:model :register, :initial 0, :keys :tuple, :condition :sequential}
        history (for [[process [mine theirs]] {0 [:x :y], 1 [:y :x]}
                      op (serial :write [mine 1] :read [theirs 0])]
                  (assoc op :process process))
        result (check options history)]
    (is (false? (:valid? result)))
    (is (not (contains? result :results)))))

(deftest values-are-equal-as-in-clojure
  (let [alike #(reify Object (toString [_] "alike"))
        unprintable (reify Object (toString [_] (throw (ex-info "no" {}))))
        unequal [1 1.0 1M 1/2 "1" \1 :1 '(1) #{1} {1 1} {:x 1} (->Point 1) (->Point 2) 'a :a "a" "\"\\" "😀"
                 (keyword "a b") [:a 'b] (keyword "a/b") (keyword nil "a/b") (str (char 0xd800)) "?" "\u0000"
                 (float 0.1) 0.1 ##Inf (range 30) (range 31) (alike) (alike) unprintable (byte-array [-1])
                 (java.util.Date. 0) (java.time.Instant/ofEpochSecond 0 1)
                 (java.time.Instant/ofEpochSecond 0 2)]
        pairs (concat (for [a unequal, b unequal] [a b (identical? a b)])
                      (for [[a b] [[1 1N] [(int 1) 1] [[1 2] '(1 2)] [[1] (java.util.ArrayList. [1])]
                                   [(->Point 1) (->Point 1)] [(byte-array [1]) (byte-array [1])]
                                   [(sorted-map 1 2 3 4) (java.util.HashMap. {3 4, 1 2})]]]
                        [a b true]))
        history (apply concat (map-indexed (fn [k [a b]] (on k (serial :write [a] :read [b]))) pairs))
        result (binding [*print-length* 1, *print-level* 1, *print-dup* true, *print-readably* false]
                 (check {:model :register, :explain 0} history))]
    (is (nil? (:error result)))
    (is (empty? (for [[k [a b equal?]] (map-indexed vector pairs)
                      :when (not= equal? (get-in result [:results k :valid?]))]
                  [k (class a) (class b)])))))

(deftest clutter-is-passed-over
  (let [crash [{:process 1, :type :invoke, :f :write, :value (tuple :k 3)}
               {:process :nemesis, :type :info, :f :start, :value {:nodes (range)}}
               {:process 1, :type :info, :f :write, :value :timed-out
                :exception (ex-info "lost" {:all (range)})}]]
    (is (= {:k {:valid? true}} (:results (check {:model :register} (into crash (on :k (serial :read 3)))))))))

(deftest an-empty-history-is-valid-with-a-warning
  (let [result (check {:model (model/register)} [])]
    (is (= [true {} []] ((juxt :valid? :results :failures) result)))
    (is (seq (:warnings result)))))

(deftest recordings-of-etcd
  (are [path failures] (= failures
                          (:failures (check {:model (model/cas-register), :keys :tuple} (recorded path))))
    "datasets/recorded/etcd-linearizable.edn" []
    "datasets/recorded/etcd-serializable.edn" [0]))
